import { findProgram } from '../src/base/programs.ts';
import type { VulkanLibrary } from '../src/learning/nn/devices/nvidia.ts';

export type Need = 'compiler' | 'pip' | 'libraries' | 'java' | 'maven' | 'browser' | VulkanLibrary;

export const APT = {
  tool: 'apt-get',
  command: 'sudo apt-get update && sudo apt-get install -y',
  compiler: 'g++',
  pip: 'python3-pip',
  // Those that SUMO's wheel is linked to, and does not bring.
  libraries: 'libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1',
  sumo: 'sumo',
  java: 'default-jre-headless',
  maven: 'maven',
  browser: 'chromium',
  vulkan: 'libvulkan1',
  egl: 'libegl1',
  xext: 'libxext6',
  // Only Debian and its relatives ship it apart from Python.
  venv: 'python3-venv',
  // Only tests use these.
  display: 'xvfb',
  openssl: 'openssl',
};

export type AptPackage = Exclude<keyof typeof APT, 'tool' | 'command'>;

const INSTALLERS = [
  APT,
  {
    tool: 'dnf',
    command: 'sudo dnf install -y',
    compiler: 'gcc-c++',
    pip: 'python3-pip',
    libraries: 'mesa-libGL libX11 libXext libXrender libatomic expat',
    java: 'java-21-openjdk-headless',
    maven: 'maven',
    browser: 'chromium',
    vulkan: 'vulkan-loader',
    egl: 'libglvnd-egl',
    xext: 'libXext',
  },
  {
    tool: 'zypper',
    command: 'sudo zypper install -y',
    compiler: 'gcc-c++',
    pip: 'python3-pip',
    libraries: 'Mesa-libGL1 libX11-6 libXext6 libXrender1 libatomic1 libexpat1',
    java: 'java-21-openjdk-headless',
    maven: 'maven',
    browser: 'chromium',
    vulkan: 'libvulkan1',
    egl: 'libglvnd',
    xext: 'libXext6',
  },
  {
    tool: 'pacman',
    command: 'sudo pacman -S --needed',
    compiler: 'gcc',
    pip: 'python-pip',
    libraries: 'libglvnd libx11 libxext libxrender expat',
    java: 'jre-openjdk-headless',
    maven: 'maven',
    browser: 'chromium',
    vulkan: 'vulkan-icd-loader',
    egl: 'libglvnd',
    xext: 'libxext',
  },
];

/** What to run on this system to get what set-up could not install by itself. */
export function installAdvice(needs: readonly Need[]): string {
  if (process.platform === 'win32')
    return 'wsl --install -d Debian   (Greenfork needs a Unix system, so run it inside WSL)';
  if (needs.includes('browser') && !INSTALLERS.some(({ tool }) => findProgram(tool)))
    return 'install Chromium, and put it on the PATH';
  const isForKafka = needs.includes('java') || needs.includes('maven');
  if (process.platform === 'darwin')
    return isForKafka ? 'brew install openjdk maven' : 'xcode-select --install';
  const installer = INSTALLERS.find(({ tool }) => findProgram(tool));
  if (installer === undefined && needs.some((need) => ['vulkan', 'egl', 'xext'].includes(need)))
    return "install Vulkan's loader, libEGL and libXext";
  if (installer === undefined)
    return isForKafka
      ? 'install Java 17 or later, and Maven'
      : 'install g++, and Python 3 with pip';
  return `${installer.command} ${needs.map((need) => installer[need]).join(' ')}`;
}
