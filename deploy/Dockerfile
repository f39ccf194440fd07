# From the repository's root: docker build -f deploy/Dockerfile -t wallet .
# Both stages are one Debian release, since the binaries link its glibc, OpenSSL and zlib.
FROM rust:1.95-slim-trixie AS build
# Debian drops superseded versions, so pinning them would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends g++ libssl-dev make pkg-config zlib1g-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo install --locked --path . --root /out

FROM debian:trixie-slim
# curl is for health checks.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libssl3t64 zlib1g \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/bin/wallet /out/bin/rewards /usr/local/bin/
# It has no login name, so a command that records who ran it asks for --actor.
USER 10001:10001
WORKDIR /tmp
# For the other service: docker run --entrypoint rewards
ENTRYPOINT ["wallet"]
CMD ["--help"]
