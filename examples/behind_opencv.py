"""Landmarks for what an OpenCV detector finds: here, the things that are not background."""

import cv2
import numpy as np

import shapefit as sf

data = sf.walking_figures(41)
model = sf.Aligner.train(data[:40], settings=sf.AlignerSettings(samples=1500))
frame = cv2.cvtColor(data.images[40], cv2.COLOR_RGB2BGR)
foreground = np.zeros(frame.shape[:2], np.uint8)  # stands in for a background subtractor's mask
cv2.fillConvexPoly(foreground, cv2.convexHull(data.shapes[40].astype(np.int32)), 255)

# OpenCV's detectors give x, y, width and height, and its pictures are BGR.
contours, _ = cv2.findContours(foreground, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
boxes = [
    (x, y, x + width - 1, y + height - 1) for x, y, width, height in map(cv2.boundingRect, contours)
]
fits = model.fit_many(frame[..., ::-1], boxes=boxes)
kept = [fit for fit in fits if fit.confidence > 0.1]
print(f"{len(kept)} of {len(boxes)} detections hold a figure")
