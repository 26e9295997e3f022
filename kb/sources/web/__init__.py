"""Sources on the web. A visit is a chain of `crawl` jobs, which download pages for the `read` job."""
