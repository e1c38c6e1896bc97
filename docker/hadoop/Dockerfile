FROM maven:3.9.9-eclipse-temurin-17 AS home
WORKDIR /build
COPY pom.xml assembly.xml ./
COPY home home
RUN mvn --batch-mode --no-transfer-progress package

FROM eclipse-temurin:17-jre-noble
ENV HADOOP_HOME=/opt/hadoop \
    HADOOP_CONF_DIR=/opt/hadoop/etc/hadoop \
    PATH=/opt/hadoop/bin:/opt/mrgo:$PATH \
    LANG=C.UTF-8 \
    LC_ALL=C.UTF-8
RUN echo 'hadoop:x:8020:8020::/tmp:/bin/bash' >>/etc/passwd \
    && echo 'hadoop:x:8020:' >>/etc/group \
    && install -d -o hadoop -g hadoop /data
COPY --from=home /build/target/hadoop /opt/hadoop
COPY conf /opt/hadoop/etc/hadoop
COPY node.sh /usr/local/bin/node.sh
# COPY keeps the checkout's modes, which a strict umask closes to the hadoop user.
RUN chmod -R a+rX /opt/hadoop/etc /opt/hadoop/libexec && chmod 755 /usr/local/bin/node.sh
USER hadoop
ENTRYPOINT ["node.sh"]
