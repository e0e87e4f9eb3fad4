import type { Action, Situation } from 'greenfork';

export default function decide({ actions, observation }: Situation): Action | undefined {
  const { rules, plan, phase, links, vehicles } = observation;
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const countOn = (link: number): number =>
    vehicles.link.filter((vehicleLink) => vehicleLink === link).length;
  const byLink = links.downstream_vehicles.map((ahead, link) => Math.max(0, countOn(link) - ahead));
  const share = rules === 'cycle' ? 0.5 : 1;
  const flow = (light = 'r'): number => ({ G: 1, O: 1, g: share, o: share, s: share })[light] ?? 0;
  const pressures = plan.greens.map(({ state }) => sum(byLink.map((p, i) => p * flow(state[i]))));
  const current = pressures[phase] ?? 0;
  if (rules === 'cycle') return current >= sum(pressures) / pressures.length ? 'extend' : 'switch';
  const most = Math.max(...pressures);
  return actions[current === most ? phase : pressures.indexOf(most)];
}
