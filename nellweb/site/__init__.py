"""The site: each view is a query and a template. `routes` lists the pages, and who may open each."""
