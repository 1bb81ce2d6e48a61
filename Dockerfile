# The server. It needs TLS and a token, or --insecure: see docs/operations.md.
FROM rust:1-alpine AS build
RUN apk add --no-cache build-base
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM scratch
COPY --from=build /source/target/release/oxo /oxo
USER 65534:65534
ENV OXO_LISTEN=0.0.0.0:50051
EXPOSE 50051
ENTRYPOINT ["/oxo", "serve"]
