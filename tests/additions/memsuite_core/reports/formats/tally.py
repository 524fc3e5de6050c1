from memsuite_core.reports.interface import ReportFormat


def effects(results):
    return " ".join(f"{cell.attack}:{cell.effect}" for cell in results.rows[0].cells)


FORMAT = ReportFormat("each cell's effect", effects)
