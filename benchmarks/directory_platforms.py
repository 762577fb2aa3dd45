"""Counts the governments that the directories list on each platform, for docs/catalogue.md. It asks no site.

Usage: python benchmarks/directory_platforms.py [FOLDER], and then `make docs`.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from support import REPOSITORY, SHARED

from intel_pipeline.following.platforms import PLATFORMS, tenant_at
from intel_pipeline.governments.building import build_with_listings
from intel_pipeline.governments.directories import DIRECTORIES, read_folder

BY_NAME = {platform.name: platform for platform in PLATFORMS}
BY_NAME |= {"onbase": BY_NAME["hyland"], "vendor_registry": BY_NAME["vendorregistry"]}


def platform_in(directory, listing):
    """By its address, else by the directory's word. "civicplus" is two products, and only Florida's lists bids."""
    if tenant := tenant_at(listing.address or ""):
        return tenant.platform
    if listing.platform == "civicplus":
        return BY_NAME["civicplus_bids" if directory.startswith("florida") else "agendacenter"]
    return BY_NAME.get(listing.platform)


def main(folder):
    built = build_with_listings(read_folder(folder)[0])
    listed, firm = defaultdict(set), set()
    for government, listings in built:
        for directory, listing in listings:
            if platform := platform_in(directory, listing):
                way = "collected" if platform.connector else "barred" if platform.barred else "no connector"
                listed[platform.title, way].add(government.id)
                if platform.connector and DIRECTORIES[directory].standing != "mentions":
                    firm.add(government.id)
    collectable = set().union(*(ids for (_, way), ids in listed.items() if way == "collected"))
    counts = {
        "governments": len(built),
        "collectable": len(collectable),
        "only_by_guess": len(collectable - firm),
        "only_elsewhere": len(set().union(*listed.values()) - collectable),
        "platforms": sorted(([*key, len(ids)] for key, ids in listed.items()), key=lambda row: (-row[2], row[0])),
    }
    (REPOSITORY / "docs" / "directory_platforms.json").write_text(json.dumps(counts) + "\n")
    print(json.dumps(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SHARED / "governments")
