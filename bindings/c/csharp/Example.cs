// Makes neighbouring pieces of an endless world off the main thread, as a game would.

using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Wavetile;

static class Example
{
    static void Main()
    {
        // An engine would give the bytes of an asset.
        var files = new Dictionary<string, byte[]> { ["rooms.txt"] = File.ReadAllBytes("samples/maps/dungeon.txt") };
        using (var model = new Model("{\"samples\": \"rooms.txt\", \"size\": [32, 12]}", files))
        {
            var making = new[] { Task.Run(() => model.Chunk(7, -1, 0)), Task.Run(() => model.Chunk(7, 0, 0)) };
            using (Result west = making[0].Result, home = making[1].Result)
            {
                for (var y = 0; y < home.Height; y++)
                {
                    foreach (var piece in new[] { west, home })
                        for (var x = 0; x < piece.Width; x++)
                            Console.Write(piece[x, y]);
                    Console.WriteLine();
                }
            }
        }
    }
}
