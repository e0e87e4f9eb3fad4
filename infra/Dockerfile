# Build from the repository's root: docker build -f infra/Dockerfile -t greenfork .
FROM node:22-bookworm-slim AS base
# SUMO's wheel is linked to the first line of libraries. With the second, WebGPU reaches the NVIDIA
# driver that `docker run --gpus all` brings. With the third, a worker can install the release of
# SUMO that a job names, and build its helper.
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1 \
    libvulkan1 libegl1 \
    python3-pip g++ \
  && rm -rf /var/lib/apt/lists/*
ENV GREENFORK_CACHE=/var/cache/greenfork
# The driver's Vulkan part comes with `graphics`.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics

# Set-up fetches SUMO, and builds its helper and the native device. All three lie in the cache.
FROM base AS build
WORKDIR /opt/greenfork
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY . .
RUN npm run setup && npm run setup:native && npm prune --omit=dev --ignore-scripts

FROM base
COPY --from=build /opt/greenfork /opt/greenfork
COPY --from=build --chown=node:node /var/cache/greenfork /var/cache/greenfork
RUN install -d -o node -g node /data
USER node
WORKDIR /data
ENTRYPOINT ["node", "/opt/greenfork/dist/cli/main.js"]
CMD ["--help"]
