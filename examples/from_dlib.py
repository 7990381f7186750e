"""Each step of dlib's shape predictor, as a comment above shapefit's."""

import tempfile
from pathlib import Path

import shapefit as sf

with tempfile.TemporaryDirectory() as name:
    folder, drawn = Path(name), sf.walking_figures(30)  # stands in for your imglab files
    files = [folder / f"{number}.png" for number in range(len(drawn))]
    for file, image in zip(files, drawn.images, strict=True):
        sf.write_image(file, image)
    sf.write_dataset(folder / "train.xml", sf.Dataset(files, drawn.shapes, drawn.boxes)[:25])
    sf.write_dataset(folder / "test.xml", sf.Dataset(files, drawn.shapes, drawn.boxes)[25:])

    # dlib.train_shape_predictor("train.xml", "model.dat", options)
    sf.Aligner.train(sf.read_dataset(folder / "train.xml")).save(folder / "model.shapefit")

    # predictor = dlib.shape_predictor("model.dat")
    model = sf.load(folder / "model.shapefit")

    # dlib.test_shape_predictor("test.xml", "model.dat")
    print(sf.evaluate(model, sf.read_dataset(folder / "test.xml")))

    # shape = predictor(image, dlib.rectangle(left, top, right, bottom))
    # points = [(part.x, part.y) for part in shape.parts()]
    left, top, right, bottom = drawn.boxes[29, 0]
    points = model.fit(sf.read_image(files[29]), box=(left, top, right, bottom)).points
    print(f"The first landmark is at {points[0].round(2)}")
