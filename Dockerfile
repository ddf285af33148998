# Three images: docker build --target monitor | trainer | trainer-cuda. Without a target it builds the monitor.

FROM maven:3.9.9-eclipse-temurin-17 AS source
WORKDIR /source
COPY . .

FROM source AS build
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn --batch-mode --no-transfer-progress -Dlauncher package \
    && deploy/image/stage monitor /staged/monitor \
    && deploy/image/stage trainer /staged/trainer

FROM source AS build-cuda
RUN --mount=type=cache,target=/root/.m2,sharing=locked \
    mvn --batch-mode --no-transfer-progress -Dlauncher -Pcuda package \
    && deploy/image/stage trainer /staged/trainer

FROM nvidia/cuda:11.6.2-runtime-ubuntu20.04 AS cuda

FROM eclipse-temurin:17.0.15_6-jre-jammy AS runtime
RUN groupadd --gid 10001 ville \
    && useradd --uid 10001 --gid ville --home-dir /var/lib/ville --create-home --shell /usr/sbin/nologin ville
# RocksDB and ND4J take their memory outside the heap.
ENV PATH=/opt/ville/bin:$PATH \
    JAVA_OPTS="-XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError"
USER 10001:10001
WORKDIR /var/lib/ville
ENTRYPOINT ["ville"]

FROM runtime AS trainer
# A job that runs out of heap is skipped, and must not end the process.
ENV JAVA_OPTS="-XX:MaxRAMPercentage=50"
COPY --from=build /staged/trainer /opt/ville
EXPOSE 9465
CMD ["train", "--http-host=0.0.0.0"]

# CUDA 11.6's own images end at Ubuntu 20.04, whose C library is too old for JavaCPP and OpenBLAS.
FROM runtime AS trainer-cuda
ENV JAVA_OPTS="-XX:MaxRAMPercentage=50"
COPY --from=cuda /usr/local/cuda-11.6/targets/x86_64-linux/lib /usr/local/cuda/lib64
COPY --from=build-cuda /staged/trainer /opt/ville
ENV LD_LIBRARY_PATH=/usr/local/cuda/lib64:/usr/local/nvidia/lib64 \
    NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
EXPOSE 9465
CMD ["train", "--http-host=0.0.0.0"]

FROM runtime AS monitor
COPY --from=build /staged/monitor /opt/ville
EXPOSE 9464
CMD ["serve", "--http-host=0.0.0.0", "--data-dir=/var/lib/ville"]
