"""The parts of the benchmarks of linking: a simulated market, its crawl and its score."""
