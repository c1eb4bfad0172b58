VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

.PHONY: build test lint bench bench-all demo

build:
	CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)" -o baton ./cmd/baton

test:
	go test ./...

lint:
	bash .ci/lint

# Baton in turns with its peers. For example: make bench ARGS="-latency 20ms"
bench:
	go run ./cmd/bench -workloads batch,small $(ARGS)

# Every workload, or some: make bench-all ARGS="-workloads idle,slots -modes shared"
bench-all:
	go run ./cmd/bench $(ARGS)

demo:
	go run ./cmd/baton demo
