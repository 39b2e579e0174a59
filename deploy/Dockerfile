# From the top of a clone: docker build -f deploy/Dockerfile -t toolroom .
FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /toolroom .

FROM debian:bookworm-slim
# Python and its libraries are for run_code. Tini reaps what stdio servers leave behind.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates tini tzdata \
    python3 python3-matplotlib python3-numpy python3-pandas python3-scipy \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /data --create-home --skel /dev/null toolroom
COPY --from=build /toolroom /usr/local/bin/toolroom
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 7420
HEALTHCHECK CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7420); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tini", "--", "toolroom"]
CMD ["serve", "--addr", ":7420", "--data", "/data"]
