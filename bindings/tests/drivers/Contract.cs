// What the C# wrapper adds to the C library.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;
using Wavetile;

static class Contract
{
    static void Assert(bool holds, string what)
    {
        if (!holds) throw new Exception(what);
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T failure) { return failure; }
        throw new Exception($"no {typeof(T)}");
    }

    // A grey or RGB picture of noise, as a TGA file.
    static byte[] Noise(byte side, int channels)
    {
        var file = new byte[18 + side * side * channels];
        new Random(channels).NextBytes(file);
        new byte[] { 0, 0, (byte)(channels == 1 ? 3 : 2), 0, 0, 0, 0, 0, 0, 0, 0, 0, side, 0, side, 0, (byte)(8 * channels), 32 }.CopyTo(file, 0);
        return file;
    }

    static void AMapFollowsAPhotoOfManyColours()
    {
        var files = new Dictionary<string, byte[]> { ["a.tga"] = Noise(70, 3), ["h.tga"] = Noise(70, 1) };
        var model = new Model("{\"samples\": \"a.tga\", \"with\": \"h.tga=height\", \"n\": \"soft\", \"size\": 9}", files);
        var result = model.Generate(1);
        model.Dispose();
        RawPicture color = result.Bitmap(), height = result.Bitmap("height"), origins = result.Origins();
        Assert(height.Channels == 1 && height.Bits == 8 && origins.Bits == 16, "depths");
        Assert(height[3, 4] == files["h.tga"][18 + (int)(origins[3, 4, 1] * 70 + origins[3, 4, 0])], "height");
        Assert(result.Names.Count > 4096 && result.Names.Last().Length == 7, "names");
        Assert(result[3, 4].StartsWith($"#{(int)color[3, 4]:x2}", StringComparison.Ordinal), "colour");
        Assert(Throws<WavetileException>(() => result.Bitmap("other")).Code == ErrorCode.BadUsage, "other");
    }

    static void Main()
    {
        AMapFollowsAPhotoOfManyColours();
        var sample = Encoding.UTF8.GetBytes("......\n.≈≈...\n.≈≈...\n......\n......\n......\n");
        var files = new Dictionary<string, byte[]> { ["étangs.txt"] = sample };
        var model = new Model("{\"samples\": \"étangs.txt\", \"n\": 2, \"size\": [12, 8], \"scale\": 2}", files);
        var result = model.Generate(1);
        result.Edit(0, 0, 12, 8, 2, new[] { "3,3=≈", "9,6=." });
        Assert(result[3, 3] == "≈" && result[9, 6] == ".", "pins");
        Assert(Encoding.UTF8.GetString(result.Encode("é.txt")["é.txt"]).Split('\n')[3][3] == '≈', "text");
        Assert(result.Draw().Width == 24 && result.Draw().Rgba.Length == 24 * 16 * 4, "picture");
        Throws<IndexOutOfRangeException>(() => Console.Write(result[12, 0]));

        var piece = model.Adapt("{\"chunk\": [-1, 2]}").Generate(3);
        Assert(piece.Cells.SequenceEqual(model.Chunk(3, -1, 2).Cells), "chunk");
        var tiles = new Model("{\"tiles\": \"samples/tilesets/pipes/pipes.toml\", \"size\": 4}");
        Assert(tiles.Generate(1).Encode("a.tmx")["a-tiles.png"][1] == 'P', "atlas");

        var clash = Throws<WavetileException>(() => model.Adapt("{\"pin\": [\"1,1=≈\", \"1,1=.\"]}").Generate(1));
        Assert(clash.Code == ErrorCode.Impossible && clash.Json.Contains("\"cell\""), "clash");
        Assert(Throws<WavetileException>(() => new Model(null)).Code == ErrorCode.BadUsage, "null");
        var soon = new CancellationTokenSource(50).Token;
        Throws<OperationCanceledException>(() => model.Adapt("{\"size\": 4096}").Generate(1, soon));

        model.Dispose();
        Throws<ObjectDisposedException>(() => model.Generate(1));
        Assert(result.Draw().Height == 16, "a result outlives its model");
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
