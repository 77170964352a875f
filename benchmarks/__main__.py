from benchmarks import latency

latency.main()
