name: mrgo

x-node: &node
  image: mrgo-hadoop:3.4.2
  pull_policy: never
  init: true

x-health: &health
  interval: 3s
  timeout: 10s
  retries: 10
  start_period: 5m

services:
  namenode:
    <<: *node
    build: .
    hostname: namenode
    command: [namenode]
    volumes: ["namenode:/data"]
    ports: ["127.0.0.1:${MRGO_HDFS_UI_PORT:-9870}:9870"]
    healthcheck:
      <<: *health
      test: [CMD, node.sh, listening, "8020"]

  resourcemanager:
    <<: *node
    hostname: resourcemanager
    command: [yarn, resourcemanager]
    ports: ["127.0.0.1:${MRGO_YARN_UI_PORT:-8088}:8088"]
    healthcheck:
      <<: *health
      test: [CMD, node.sh, listening, "8032"]

  # A DataNode and a NodeManager.
  worker:
    <<: *node
    command: [worker]
    volumes: ["workers:/data"]
    deploy:
      replicas: ${MRGO_WORKERS:-2}
    depends_on:
      namenode: {condition: service_healthy}
      resourcemanager: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, node.sh, registered]

  historyserver:
    <<: *node
    hostname: historyserver
    command: [mapred, historyserver]
    ports: ["127.0.0.1:${MRGO_HISTORY_UI_PORT:-19888}:19888"]
    depends_on:
      namenode: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, node.sh, listening, "10020"]

  # Runs one command inside the cluster's network: docker compose run --rm client hadoop fs -ls /
  client:
    <<: *node
    profiles: [client]
    user: root
    entrypoint: [node.sh, client]
    command: [bash]
    environment:
      HADOOP_USER_NAME: hadoop

volumes:
  namenode:
  workers:

networks:
  default:
    # The usual name has an underscore, which Java refuses in a host name.
    name: ${COMPOSE_PROJECT_NAME}-hadoop
