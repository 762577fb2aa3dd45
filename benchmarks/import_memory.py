"""Peak memory of importing a 200 MB SAM extract, made by repeating the real one under new ids."""

import csv
from itertools import count

from support import SAM_FILE, intel, new_home, report

SIZE_BYTES = 200_000_000

if __name__ == "__main__":
    with SAM_FILE.open(encoding="cp1252", errors="replace", newline="") as file:
        rows = list(csv.DictReader(file))
    with new_home() as home:
        path = home / "extract.csv"
        with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_ALL)
            writer.writeheader()
            for copy in count(1):
                writer.writerows(
                    row | {"NoticeId": f"{row['NoticeId']}-{copy}", "Sol#": f"{row['Sol#']}-{copy}"} for row in rows
                )
                if file.tell() >= SIZE_BYTES:
                    break
        seconds, peak = intel("import", path, "--source", "sam")
        report(
            megabytes=round(path.stat().st_size / 1e6),
            notices=copy * len(rows),
            minutes=round(seconds / 60, 1),
            peak_gb=round(peak, 2),
        )
