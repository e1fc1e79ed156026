"""Photos in class folders, laid out again as farms with a label sheet."""

import shutil

from lvqstudio.data.writing import write_sheet

FARMS = ("North", "South", "East", "West")


def write_survey(folder, photos):
    """Deal photos to farms, where each starts again at IMG_0001, and return the folder."""
    rows = []
    for place, photo in enumerate(photos):
        farm, name = FARMS[place % len(FARMS)], f"IMG_{place // len(FARMS) + 1:04}"
        (folder / farm).mkdir(parents=True, exist_ok=True)
        shutil.copy(photo, folder / farm / f"{name}.JPG")
        rows.append([farm, name, photo.parent.name])
    write_sheet(folder / "survey.xlsx", ["farm", "photo", "diagnosis"], rows)
    return folder
