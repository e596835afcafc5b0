# An image for Spark on Kubernetes, and for running skillshift alone. From the repository's root:
#   docker build -f deploy/Dockerfile -t skillshift [--build-arg EXTRAS=[text]] .
#   docker run -v "$PWD:/data" -w /data -u "$(id -u)" skillshift skillshift run project.toml

# Spark's own image has too old a Python, so only its entry point is taken, which starts drivers and executors.
FROM apache/spark:4.2.0 AS spark

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless tini gosu procps libnss-wrapper \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --system --gid 185 spark && useradd --system --uid 185 --gid spark --create-home spark
COPY --from=spark /opt/entrypoint.sh /opt/

ARG EXTRAS=""
COPY pyproject.toml README.md LICENSE /opt/skillshift/
COPY lib /opt/skillshift/lib
COPY jobs /opt/skillshift/jobs
COPY deploy /opt/skillshift/deploy
COPY conf/spark.conf /opt/skillshift/conf/
ENV SPARK_HOME=/usr/local/lib/python3.11/site-packages/pyspark \
    SKILLSHIFT_CACHE=/var/cache/skillshift \
    NUMBA_CACHE_DIR=/tmp/numba
RUN pip install --no-cache-dir "/opt/skillshift${EXTRAS}" \
    && skillshift fetch \
    && chmod -R a+rwX /var/cache/skillshift && rm -rf /tmp/numba

USER spark
WORKDIR /home/spark
ENTRYPOINT ["/opt/entrypoint.sh"]
