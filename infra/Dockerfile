# Build from the repository's root: docker build -f infra/Dockerfile -t greenfork .
FROM node:22-bookworm-slim AS base
RUN apt-get update \
  && apt-get install -y --no-install-recommends sumo \
  && rm -rf /var/lib/apt/lists/*
ENV GREENFORK_CACHE=/var/cache/greenfork

# Set-up installs a compiler and builds the SUMO helper. Only the helper goes into the image.
FROM base AS build
WORKDIR /opt/greenfork
COPY . .
RUN npm run setup && npm prune --omit=dev --ignore-scripts

FROM base
COPY --from=build /opt/greenfork /opt/greenfork
COPY --from=build --chown=node:node /var/cache/greenfork /var/cache/greenfork
RUN install -d -o node -g node /data
USER node
WORKDIR /data
ENTRYPOINT ["node", "/opt/greenfork/dist/cli/main.js"]
CMD ["--help"]
