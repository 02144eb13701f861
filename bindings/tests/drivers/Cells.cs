// As cells.c.

using System;
using System.Text;
using Wavetile;

static class Cells
{
    static int Main(string[] arguments)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        try
        {
            using (var model = new Model(arguments[0]))
                for (uint index = 0; index < (arguments.Length > 1 ? uint.Parse(arguments[1]) : 1); index++)
                    using (var result = model.Generate(model.Seed + index))
                        if (arguments.Length == 1) Print(result);
            return 0;
        }
        catch (WavetileException failure)
        {
            Console.Error.Write(failure.Message);
            return (int)failure.Code;
        }
    }

    static void Print(Result result)
    {
        Console.WriteLine($"{result.Width} {result.Height} {result.Depth}");
        foreach (var value in result.Cells) Console.WriteLine(result.Names[value]);
    }
}
