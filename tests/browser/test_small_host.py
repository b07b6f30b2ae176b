import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import serve
from kmeans_core.data.export import to_excel


@pytest.fixture(scope="module")
def small(browser):
    with serve(environment={"KMEANS_LAB_MEMORY_MB": "20"}) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


def test_large_tables_are_refused_with_the_limit_in_force(new_visitor, small):
    visitor = new_visitor(small.url).open("/data", player=False)
    visitor.shows("Up to 2 MB (unpacked, too), 40,000 rows, 2,000 columns and 500,000 cells.")
    zeros = pd.DataFrame(np.zeros((30_000, 20))).add_prefix("c")
    visitor.upload(zeros.to_parquet(), "wide.parquet").shows("more than 500,000 cells")
    visitor.upload(b"a,b\n" + b"1,2\n" * 41_000, "long.csv").shows("more than 40,000 rows")
    workbook = to_excel(pd.DataFrame({"a": ["x" * 30_000] * 100}))
    visitor.upload(workbook, "packed.xlsx").shows("The limit is 2 MB")

    with visitor.page.expect_request(lambda request: request.method == "PUT") as sent:
        rows = b"".join(b"%d.5,%d\n" % (i % 91, i % 7) for i in range(30_000))
        visitor.upload(b"a,b\n" + rows).shows("Ready to cluster: 30,000 rows")
    # The server refuses too, whatever the browser lets through.
    token = {"X-Xsrftoken": sent.value.headers["x-xsrftoken"]}
    assert (
        visitor.page.request.put(sent.value.url, headers=token, data=bytes(2**21 + 1)).status == 413
    )
    visitor.upload(bytes(2_200_000), "huge.csv")
    message = "element => getComputedStyle(element, '::after').content"
    assert "limit of 2 MB" in visitor.page.get_by_test_id("stFileUploader").evaluate(message)

    visitor.open("/results?data=upload&tab=download", player=False)
    visitor.shows("An Excel download holds at most 50,000 cells")


def test_so_are_points_and_photos(new_visitor, small):
    visitor = new_visitor(small.url).open("/?n=40001", player=False)
    visitor.shows("This server has memory for 40,000 points.")
    expect(visitor.player).to_have_count(0)
    Image.new("1", (1500, 1500)).save(photo := io.BytesIO(), "PNG")
    visitor.open("/?data=photo&photo=own", player=False).shows("scaled down to 40,000 pixels")
    visitor.upload(photo.getvalue(), "large.png").shows("more than 1,900,000 pixels")
