# What scripts/run-on-docker-hadoop.sh lends the client. Unlike `docker run -v`,
# this form takes any character in a path.
services:
  client:
    volumes:
      - {type: bind, source: "${MRGO_PROGRAMS}", target: /opt/mrgo, read_only: true}
      - {type: bind, source: "${MRGO_INPUT}", target: "/input/${MRGO_INPUT_NAME}", read_only: true}
      - {type: bind, source: "${MRGO_WORK}", target: /work}
