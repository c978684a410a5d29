"""Extract: pixels and a path become bytes, by a given recipe or by a scan of many."""
