"""Reads the colors of a screenshot with the browser's own decoder."""

import base64

RED, GREEN, BLUE, BLACK = "255,0,0,255", "0,128,0,255", "0,0,255,255", "0,0,0,255"


async def get_color_runs(context, image, x):
    """Return the column of pixels at `x` as (color, pixel count) pairs, from the top."""
    tab = await context.new_tab()
    source = f"""async () => {{
        const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64('{base64.b64encode(image).decode()}')]));
        const canvas = new OffscreenCanvas(1, bitmap.height).getContext('2d'), runs = [];
        canvas.drawImage(bitmap, -{x}, 0);
        const {{ data }} = canvas.getImageData(0, 0, 1, bitmap.height);
        for (let index = 0; index < data.length; index += 4) {{
            const color = data.slice(index, index + 4).join();
            if (runs.at(-1)?.[0] === color) runs.at(-1)[1]++;
            else runs.push([color, 1]);
        }}
        return runs;
    }}"""
    runs = (await tab.evaluate(source)).value
    await tab.close()
    return [tuple(run) for run in runs]
