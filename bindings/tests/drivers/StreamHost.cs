// Runs an assembly as Godot's editor runs a game: from a stream, in a context that it later unloads.

using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

static class StreamHost
{
    static void Main(string[] arguments)
    {
        var context = Run(arguments[0]);
        for (var tries = 0; context.IsAlive && tries < 200; tries++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Thread.Sleep(10);
        }
        Console.WriteLine(context.IsAlive ? "still loaded" : "unloaded");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Run(string path)
    {
        AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", Path.GetDirectoryName(path) + "/");
        var context = new AssemblyLoadContext("game", isCollectible: true);
        var game = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(path)));
        // A game may need its one resolver for another library.
        NativeLibrary.SetDllImportResolver(game, (name, assembly, search) => IntPtr.Zero);
        game.EntryPoint.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }
}
