"""Everything that a refresh adds to the raw store: logs on disk, logs on S3, and bundles."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ingest.bundle_drop import bundles_among
from ingest.bundle_inbox import load_bundles
from ingest.load import Load, Loaded
from ingest.store import RawStore
from orchestration.engines import open_cluster
from orchestration.home import Home
from orchestration.remote_logs import RemoteLogs, scratch_folder
from orchestration.settings import Listing, Sources, read_settings, tell_parsers


class Intake:
    """Like a `Load`: workers begin on entering the context, and `finish` stores their rows."""

    def __init__(self, home: Home, sources: Sources, listing: Listing | None = None) -> None:
        tell_parsers(read_settings(home).keep_denial_reasons)
        self.home = home
        self.store = RawStore(home.raw)
        self.sources = sources
        self.files, self.entries = listing or sources.listing()

    def __enter__(self) -> Self:
        files, drop, remote = list(self.files), self.sources.drop, None
        with ExitStack() as stack:
            if drop and drop.is_remote:
                scratch = stack.enter_context(scratch_folder(self.store.folder))
                remote = RemoteLogs(drop, self.entries, Path(scratch).resolve())
                files += remote.find()
            self.cluster = stack.enter_context(open_cluster(self.home))
            self.load = Load(self.store, files, self.cluster)
            if remote:
                remote.fetch(job.file for job in self.load.jobs)
            self.summary = stack.enter_context(self.load).summary
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.stack.close()

    def finish(self, on_progress: Callable[[float], None] = lambda share_done: None) -> None:
        self.load.finish(on_progress)
        if drop := self.sources.drop:
            bundles = load_bundles(self.store, drop, bundles_among(self.entries), self.cluster)
            self.summary = Loaded(*map(sum, zip(self.summary, bundles, strict=True)))
