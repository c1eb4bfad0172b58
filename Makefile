VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

.PHONY: build test lint bench demo

build:
	CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)" -o baton ./cmd/baton

test:
	go test ./...

lint:
	bash .ci/lint

# For example: make bench ARGS="-workloads batch -latency 20ms"
bench:
	go run ./cmd/bench $(ARGS)

demo:
	go run ./cmd/baton demo
