# A broker, an S3 server, workers and a materialiser, which share no disk. See docs/guides/kafka.md.
name: greenfork

x-greenfork: &greenfork
  build:
    context: ..
    dockerfile: infra/Dockerfile
  init: true
  restart: unless-stopped
  depends_on:
    broker:
      condition: service_healthy

services:
  broker:
    image: apache/kafka:4.3.1
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://broker:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes:
      - log:/var/lib/kafka/data
    healthcheck:
      test: /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server broker:19092
      interval: 10s
      timeout: 20s
      retries: 12

  s3:
    build:
      dockerfile_inline: |
        FROM mambaorg/micromamba:2
        RUN micromamba install --yes --name base --channel conda-forge minio-server=2025.01.20
        USER root
        RUN install -d -o mambauser /data /data/greenfork
        USER mambauser
    command: minio server /data --address :9000
    restart: unless-stopped
    ports:
      - 127.0.0.1:9000:9000
    environment:
      MINIO_ROOT_USER: greenfork
      MINIO_ROOT_PASSWORD: &s3-password ${S3_PASSWORD:?Set S3_PASSWORD to at least 8 characters.}
      MINIO_BROWSER: 'off'
      MINIO_UPDATE: 'off'
    volumes:
      - bucket:/data
    healthcheck:
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/9000']
      interval: 5s
      retries: 12

  worker:
    <<: *greenfork
    command: worker --log kafka://broker:19092 --workers 1
    deploy:
      replicas: 2

  materializer:
    <<: *greenfork
    command: materialize --follow --log kafka://broker:19092 --store s3://greenfork/store
    environment:
      AWS_ENDPOINT_URL: http://s3:9000
      AWS_ACCESS_KEY_ID: greenfork
      AWS_SECRET_ACCESS_KEY: *s3-password
    depends_on:
      broker:
        condition: service_healthy
      s3:
        condition: service_healthy

volumes:
  log:
  bucket:
