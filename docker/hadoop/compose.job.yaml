# What scripts/run-on-docker-hadoop.sh lends the client. Without create_host_path, Compose
# passes each path by itself, so that it may hold any character, a colon too.
services:
  client:
    volumes:
      - type: bind
        source: ${MRGO_PROGRAMS}
        target: /opt/mrgo
        read_only: true
        bind: {create_host_path: false}
      - type: bind
        source: ${MRGO_INPUT}
        target: /input/${MRGO_INPUT_NAME}
        read_only: true
        bind: {create_host_path: false}
      - type: bind
        source: ${MRGO_WORK}
        target: /work
        bind: {create_host_path: false}
