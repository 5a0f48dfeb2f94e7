"""The workloads of tests/benchmarks/benchmark, and what times them."""
