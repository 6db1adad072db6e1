# Any Debian or Ubuntu image with Python 3.11 or later can be the base. This one brings torch
# for CUDA 12.6, which runs on older drivers than the CUDA 13 build does.
ARG BASE=pytorch/pytorch:2.13.0-cuda12.6-cudnn9-runtime@sha256:6acf597eeb8e376a96580dde4952f37cc017fef732bb40bfc73f28f25e3f64b4
# hadolint ignore=DL3006
FROM ${BASE}

# For a build behind a proxy or from local wheels. Neither stays in the image.
ARG PIP_CERT
ARG PIP_FIND_LINKS

WORKDIR /app
COPY docker/requirements.txt /app/docker/
# Versions of system packages are the base's: pinning them would tie this file to one base.
# The environment sees the base's packages, so that its torch is kept.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates make python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv --system-site-packages /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --requirement docker/requirements.txt

COPY . /app/
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps --no-build-isolation . \
    && touch /opt/venv/.ready \
    && useradd --uid 10001 --home-dir /cache --no-create-home auditor \
    && install -d -m 1777 /cache /app/runs

# USER lets torch name a user that --user has made up. Without gcc, its native JIT must be off.
ENV PATH=/opt/venv/bin:$PATH \
    VENV=/opt/venv \
    PROFILE=paper \
    REPLICATION_PROFILE=paper \
    HOME=/cache \
    XDG_CACHE_HOME=/cache \
    USER=auditor \
    TORCH_DISABLE_NATIVE_JIT=1

USER 10001
VOLUME ["/cache", "/app/runs"]
CMD ["make", "replicate"]
