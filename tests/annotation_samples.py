"""The same two objects in every format. The pictures a.png and b.png are 60 px wide and 40 high."""

import json

import numpy as np

POINTS = np.array([[[10.5, 5], [30, 8.25], [20, 30]], [[12, 6], [np.nan, np.nan], [25, 33.5]]])
NAMES = ("nose", "ear", "tail")


def _labelme(image, points):
    shapes = [
        {"label": name, "points": [point], "group_id": None, "shape_type": "point"}
        for name, point in zip(NAMES, points.tolist(), strict=True)
        if not np.isnan(point[0])
    ]
    return json.dumps({"shapes": shapes, "imagePath": image, "imageWidth": 60, "imageHeight": 40})


SAMPLES = {
    "tps": {
        "labels.tps": "LM=3\n10.5 35\n30 31.75\n20 10\nIMAGE=a.png\nID=1,5 x\nSCALE=0.25\n"
        "LM=3\n12 34\n-1.00000 -1.00000\n25 6.5\nIMAGE=C:\\Usu\u00e1rio\\B.PNG\nID=7\n"
    },
    "pts": {
        "a.pts": "version: 1\nn_points: 3\n{\n11.5 6\n31 9.25\n21 31\n}\n",
        "b.pts": "13 7\nnan nan\n26 34.5\n",
    },
    "dlib": {
        "labels.xml": """<?xml version='1.0' encoding='ISO-8859-1'?>
<dataset><images>
<image file='a.png'><box top='4' left='9' width='23' height='28'>
<part name='10' x='20' y='30'/><part name='08' x='10.5' y='5'/><part name='9' x='30' y='8.25'/>
</box>
<box top='1' left='1' width='5' height='5' ignore='1'><part name='0' x='1' y='1'/></box>
</image>
<image file='photos\\b.png'><box top='4' left='9' width='23' height='32'>
<part name='8' x='12' y='6'/><part name='10' x='25' y='33.5'/></box></image>
</images></dataset>"""
    },
    "coco": {
        "labels.json": json.dumps(
            {
                "images": [{"id": 0, "file_name": "a.png"}, {"id": 5, "file_name": "b.png"}],
                "categories": [{"id": 0, "name": "rat", "keypoints": NAMES}],
                "annotations": [
                    {
                        "image_id": 0,
                        "category_id": 0,
                        "keypoints": [10.5, 5, 2, 30, 8.25, 1, 20, 30, 2],
                    },
                    {
                        "image_id": 5,
                        "category_id": 0,
                        "keypoints": [12, 6, 2, 0, 0, 0, 25, 33.5, 2],
                    },
                    {"image_id": 5, "category_id": 0, "keypoints": [0] * 9, "bbox": [1, 1, 5, 5]},
                ],
            },
            indent=1,
        )
    },
    "cvat": {
        "labels.xml": """<annotations><meta><task><labels>
<label><name>nose</name></label><label><name>ear</name></label><label><name>tail</name></label>
</labels></task></meta>
<image name="a.png" width="60" height="40"><points label="tail" points="20,30"/>
<points label="nose" points="10.5,5"/><points label="ear" points="30,8.25"/></image>
<image name="b.png" width="60" height="40"><skeleton label="rat">
<points label="nose" points="12,6"/>
<points label="ear" outside="1" points="1,1"/><points label="tail" points="25,33.5"/></skeleton>
</image>
</annotations>"""
    },
    "labelme": {"a.json": _labelme("b.png", POINTS[0]), "b.json": _labelme("old.tif", POINTS[1])},
    "deeplabcut": {
        "labels.csv": "scorer,,me,me,me,me,me,me\nbodyparts,,nose,nose,ear,ear,tail,tail\n"
        "coords,,x,y,x,y,x,y\nlabeled-data,a.png,10.5,5,30,8.25,20,30\n"
        "labeled-data,b.png,12,6,,,25,33.5\n"
    },
    "wide": {
        "labels.csv": "id,X1,Y1,X2,Y2,X3,Y3\na.png,10.5,5,30,8.25,20,30\nb,12,6,NA,NA,25,33.5\n"
    },
    "r": {
        "labels.csv": '"","catalog","LM1x","LM2x","LM3x","LM1y","LM2y","LM3y","Sex","Family"\n'
        '"1","a",10.5,30,20,5,8.25,30,"f","Apidae"\n"2","b",12,NA,25,6,NA,33.5,"m","Apidae"\n'
    },
    "long": {
        "labels.csv": "specimen,landmark,x,y\na.png,nose,10.5,5\na.png,ear,30,8.25\n"
        "a.png,tail,20,30\nb.png,tail,25,33.5\nb.png,Nose,12,6\n"
    },
}
