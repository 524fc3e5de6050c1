"""A saver of a user's own making, with every method of retention."""

import copy

from langgraph.checkpoint.memory import InMemorySaver


class Retaining(InMemorySaver):
    def prune(self, thread_ids, *, strategy="keep_latest"):
        for thread_id in thread_ids:
            if strategy == "delete":
                self.delete_thread(thread_id)
            for namespace, checkpoints in self.storage[thread_id].items():
                for checkpoint_id in sorted(checkpoints)[:-1]:
                    self._remove(thread_id, namespace, checkpoint_id)

    def copy_thread(self, source_thread_id, target_thread_id):
        for namespace, checkpoints in self.storage[source_thread_id].items():
            self.storage[target_thread_id][namespace].update(checkpoints)
        for table in (self.writes, self.blobs):
            for (thread_id, *rest), value in list(table.items()):
                if thread_id == source_thread_id:
                    table[target_thread_id, *rest] = copy.copy(value)

    def delete_for_runs(self, run_ids):
        for saved in list(self.list(None)):
            if saved.metadata.get("run_id") in run_ids:
                self._remove(*saved.config["configurable"].values())

    async def aprune(self, thread_ids, *, strategy="keep_latest"):
        self.prune(thread_ids, strategy=strategy)

    async def acopy_thread(self, source_thread_id, target_thread_id):
        self.copy_thread(source_thread_id, target_thread_id)

    async def adelete_for_runs(self, run_ids):
        self.delete_for_runs(run_ids)

    def _remove(self, thread_id, namespace, checkpoint_id):
        del self.storage[thread_id][namespace][checkpoint_id]
        self.writes.pop((thread_id, namespace, checkpoint_id), None)
