"""The viewer: one page, hosted by a local server or by a notebook, over one `Session`."""
