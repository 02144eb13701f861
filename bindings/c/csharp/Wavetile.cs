// wavetile for C#. Add this file to a project, and put the native library where it finds plug-ins.
// It needs no package, no unsafe code and no callback from native code.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Wavetile
{
    /// <summary>The kind of a failure. The first four are the command's exit codes.</summary>
    public enum ErrorCode { BadInput = 1, BadUsage = 2, Impossible = 3, GaveUp = 4, Internal = 101 }

    public sealed class WavetileException : Exception
    {
        public ErrorCode Code { get; }

        /// <summary>What the command's --json prints: the cell, the causes and the remedies.</summary>
        public string Json { get; }

        internal WavetileException(ErrorCode code, string message, string json) : base(message)
        {
            Code = code;
            Json = json;
        }
    }

    /// <summary>A job with its inputs read and learned. Any number of threads may use it at once.</summary>
    public sealed class Model : IDisposable
    {
        readonly Native.ModelHandle handle;

        /// <summary>The name of each value: a colour, a character, or a tile's number or id.</summary>
        public IReadOnlyList<string> Names { get; }

        public IReadOnlyList<string> Warnings { get; }

        /// <summary>The job's seed, or 0 if it has none.</summary>
        public ulong Seed => Native.wavetile_model_seed(handle);

        /// <param name="job">A job file's JSON.</param>
        /// <param name="files">Every file that the job reads, by path. Null means the disk.</param>
        /// <param name="token">Ends the call with an OperationCanceledException.</param>
        public Model(string job, IDictionary<string, byte[]> files = null, CancellationToken token = default(CancellationToken))
            : this(Prepare(job, files, token))
        {
        }

        Model(Native.ModelHandle handle)
        {
            this.handle = handle;
            Names = LazyNames.Of(handle);
            Warnings = Native.Texts(index => Native.wavetile_model_warning(handle, index));
        }

        static Native.ModelHandle Prepare(string job, IDictionary<string, byte[]> files, CancellationToken token)
        {
            using (var held = Native.wavetile_files_new(files == null))
            {
                foreach (var file in files ?? new Dictionary<string, byte[]>())
                {
                    var length = (UIntPtr)file.Value.LongLength;
                    Native.Check(Native.wavetile_files_add(held, Native.Utf8(file.Key), file.Value, length));
                }
                Native.ModelHandle model = null;
                Native.Call(token, cancel => Native.wavetile_model_new(Native.Utf8(job), held, cancel, out model));
                return model;
            }
        }

        /// <summary>Another model with these JSON keys. Size and steering by name need no new learning.</summary>
        public Model Adapt(string changes, CancellationToken token = default(CancellationToken))
        {
            Native.ModelHandle model = null;
            Native.Call(token, cancel => Native.wavetile_model_adapt(handle, Native.Utf8(changes), cancel, out model));
            return new Model(model);
        }

        public Result Generate(ulong seed, CancellationToken token = default(CancellationToken))
        {
            Native.ResultHandle result = null;
            Native.Call(token, cancel => Native.wavetile_generate(handle, seed, cancel, out result));
            return new Result(result, Names);
        }

        /// <summary>One piece, of the job's size, of the endless world that the seed selects.</summary>
        public Result Chunk(ulong seed, long x, long y, CancellationToken token = default(CancellationToken))
        {
            Native.ResultHandle result = null;
            Native.Call(token, cancel => Native.wavetile_chunk(handle, seed, x, y, cancel, out result));
            return new Result(result, Names);
        }

        public void Dispose() => handle.Dispose();
    }

    // Spells each name when it is asked for, since a photo has millions.
    sealed class LazyNames : IReadOnlyList<string>
    {
        // So few names are copied at once, which lets Dispose free the whole model.
        const uint MaxCopied = 4096;

        // Shares the model's memory until it is collected, because names outlive their model.
        Native.ModelHandle handle;

        public int Count { get; private set; }

        internal static IReadOnlyList<string> Of(Native.ModelHandle model)
        {
            var count = Native.wavetile_model_value_count(model);
            if (count <= MaxCopied) return Native.Texts(index => Native.wavetile_model_name(model, index));
            var names = new LazyNames { Count = (int)count };
            Native.Call(CancellationToken.None, cancel => Native.wavetile_model_adapt(model, Native.Utf8("{}"), cancel, out names.handle));
            return names;
        }

        public string this[int index]
        {
            get
            {
                if (index < 0 || index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
                var name = Native.Text(Native.wavetile_model_name(handle, (uint)index));
                GC.KeepAlive(handle);
                return name;
            }
        }

        public IEnumerator<string> GetEnumerator()
        {
            for (var index = 0; index < Count; index++) yield return this[index];
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    /// <summary>A picture in its own depth, row by row from the top left.</summary>
    public sealed class RawPicture
    {
        public int Width { get; internal set; }
        public int Height { get; internal set; }

        /// <summary>From 1 to 4: grey, grey and alpha, RGB, or RGBA.</summary>
        public int Channels { get; internal set; }

        /// <summary>The bits of a channel: 8 or 16 for whole numbers, or 32 for floats.</summary>
        public int Bits { get; internal set; }

        /// <summary>The pixels, as an engine's texture takes them.</summary>
        public byte[] Bytes { get; internal set; }

        /// <summary>One channel's number, as it is stored.</summary>
        public float this[int x, int y, int channel = 0]
        {
            get
            {
                if (x < 0 || x >= Width || y < 0 || y >= Height || channel < 0 || channel >= Channels)
                    throw new IndexOutOfRangeException($"{x},{y},{channel} is outside {Width}x{Height}x{Channels}");
                var at = ((y * Width + x) * Channels + channel) * (Bits / 8);
                return Bits == 8 ? Bytes[at] : Bits == 16 ? BitConverter.ToUInt16(Bytes, at) : BitConverter.ToSingle(Bytes, at);
            }
        }
    }

    /// <summary>Four bytes a pixel, row by row from the top left. Alpha is not premultiplied.</summary>
    public sealed class Picture
    {
        public int Width { get; internal set; }
        public int Height { get; internal set; }
        public byte[] Rgba { get; internal set; }
    }

    /// <summary>A legal and complete output. It may outlive its model.</summary>
    public sealed class Result : IDisposable
    {
        // Also the lock, since the native result owns the memory that is copied from it.
        readonly Native.ResultHandle handle;

        public IReadOnlyList<string> Names { get; }
        public int Width { get; private set; }
        public int Height { get; private set; }
        public int Depth { get; private set; }

        /// <summary>Indices into Names: level by level from the lowest, row by row from the top.</summary>
        public int[] Cells { get; private set; }

        internal Result(Native.ResultHandle handle, IReadOnlyList<string> names)
        {
            this.handle = handle;
            Names = names;
            ReadCells();
        }

        /// <summary>The name of a cell's value.</summary>
        public string this[int x, int y, int z = 0]
        {
            get
            {
                if (x < 0 || x >= Width || y < 0 || y >= Height || z < 0 || z >= Depth)
                    throw new IndexOutOfRangeException($"{x},{y},{z} is outside {Width}x{Height}x{Depth}");
                return Names[Cells[(z * Height + y) * Width + x]];
            }
        }

        /// <summary>The picture, at the job's scale.</summary>
        public Picture Draw()
        {
            lock (handle)
            {
                Native.Pixels view;
                Native.Check(Native.wavetile_result_pixels(handle, out view));
                var rgba = Native.Copy(view.Rgba, (ulong)view.Width * (ulong)view.Height * 4);
                return new Picture { Width = (int)view.Width, Height = (int)view.Height, Rgba = rgba };
            }
        }

        /// <summary>The objects of a map, as a JSON array.</summary>
        public string Objects()
        {
            lock (handle)
            {
                IntPtr text;
                Native.Check(Native.wavetile_result_objects(handle, out text));
                return Native.Text(text);
            }
        }

        /// <summary>The map that the job names as the OUT of a "with", or for null the result's own picture.</summary>
        public RawPicture Bitmap(string map = null)
        {
            lock (handle)
            {
                Native.Bitmap view;
                Native.Check(Native.wavetile_result_bitmap(handle, Native.Utf8(map), out view));
                return view.ToManaged();
            }
        }

        /// <summary>Where each cell came from: x, y and the sample's number, or 65535 for none.</summary>
        public RawPicture Origins()
        {
            lock (handle)
            {
                Native.Bitmap view;
                Native.Check(Native.wavetile_result_origins(handle, out view));
                return view.ToManaged();
            }
        }

        /// <summary>The file of this path, in the format of its extension, and any that it needs beside it.</summary>
        public Dictionary<string, byte[]> Encode(string path, CancellationToken token = default(CancellationToken))
        {
            lock (handle)
            {
                var view = new Native.Encoded();
                Native.Call(token, cancel => Native.wavetile_result_encode(handle, Native.Utf8(path), cancel, out view));
                var files = new Dictionary<string, byte[]>();
                for (var index = 0; index < (int)view.Count; index++)
                {
                    var file = Marshal.PtrToStructure<Native.File>(view.Files + index * Marshal.SizeOf<Native.File>());
                    files[Native.Text(file.Path)] = Native.Copy(file.Bytes, (ulong)file.Length);
                }
                return files;
            }
        }

        /// <summary>Solves one box again, with pins spelled "X,Y=VALUE". No other cell changes.</summary>
        public void Edit(int x, int y, int width, int height, ulong seed, string[] pins = null, CancellationToken token = default(CancellationToken))
        {
            var region = checked(new Native.Region { X = (uint)x, Y = (uint)y, Width = (uint)width, Height = (uint)height });
            var texts = Array.ConvertAll(pins ?? new string[0], Native.Utf8);
            var pinned = Array.ConvertAll(texts, text => GCHandle.Alloc(text, GCHandleType.Pinned));
            try
            {
                var pointers = Array.ConvertAll(pinned, text => text.AddrOfPinnedObject());
                lock (handle)
                {
                    Native.Call(token, cancel => Native.wavetile_result_edit(handle, region, seed, pointers, (UIntPtr)pointers.Length, cancel));
                    ReadCells();
                }
            }
            finally
            {
                foreach (var text in pinned) text.Free();
            }
        }

        public void Dispose()
        {
            lock (handle) handle.Dispose();
        }

        void ReadCells()
        {
            Native.Cells view;
            Native.Check(Native.wavetile_result_cells(handle, out view));
            Width = (int)view.Width;
            Height = (int)view.Height;
            Depth = (int)view.Depth;
            var cells = new int[Width * Height * Depth];
            Marshal.Copy(view.Values, cells, 0, cells.Length);
            GC.KeepAlive(handle);
            Cells = cells;
        }
    }

    // Mirrors wavetile.h.
    static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "wavetile";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

#if NET6_0_OR_GREATER
        // An assembly that was loaded from a stream, as Godot loads a game, has no folder for .NET
        // to search. NativeLibrary.SetDllImportResolver would do too, but an assembly has room for
        // only one resolver, and this assembly is the game's.
        static Native()
        {
            var context = System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly);
            context.ResolvingUnmanagedDll += Find;
            context.Unloading += unloading =>
            {
                // Finalizers still call the library after this, so the functions that free are bound now.
                if (found != IntPtr.Zero)
                    foreach (var method in typeof(Native).GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
                        if (method.Name.EndsWith("_free", StringComparison.Ordinal)) Marshal.Prelink(method);
                // A handler that stayed would keep an editor from unloading the game.
                unloading.ResolvingUnmanagedDll -= Find;
            };
        }

        static IntPtr found;

        static IntPtr Find(Assembly assembly, string name)
        {
            if (name != Library) return IntPtr.Zero;
            var file = OperatingSystem.IsWindows() ? "wavetile.dll" : OperatingSystem.IsMacOS() ? "libwavetile.dylib" : "libwavetile.so";
            // Godot sets the base directory to the folder of the game's assembly.
            foreach (var folder in new[] { AppContext.BaseDirectory, System.IO.Path.GetDirectoryName(Environment.ProcessPath) })
            {
                if (string.IsNullOrEmpty(folder)) continue;
                var path = System.IO.Path.Combine(folder, file);
                if (System.IO.File.Exists(path)) return found = NativeLibrary.Load(path);
            }
            return IntPtr.Zero;
        }
#endif

        internal abstract class Handle : SafeHandle
        {
            protected Handle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;
        }

        internal sealed class FilesHandle : Handle
        {
            protected override bool ReleaseHandle() { wavetile_files_free(handle); return true; }
        }

        internal sealed class CancelHandle : Handle
        {
            protected override bool ReleaseHandle() { wavetile_cancel_free(handle); return true; }
        }

        internal sealed class ModelHandle : Handle
        {
            protected override bool ReleaseHandle() { wavetile_model_free(handle); return true; }
        }

        internal sealed class ResultHandle : Handle
        {
            protected override bool ReleaseHandle() { wavetile_result_free(handle); return true; }
        }

        [StructLayout(LayoutKind.Sequential)] internal struct Cells { public UIntPtr Width, Height, Depth; public IntPtr Values; }
        [StructLayout(LayoutKind.Sequential)] internal struct Pixels { public UIntPtr Width, Height; public IntPtr Rgba; }
        [StructLayout(LayoutKind.Sequential)] internal struct File { public IntPtr Path, Bytes; public UIntPtr Length; }
        [StructLayout(LayoutKind.Sequential)] internal struct Encoded { public IntPtr Files; public UIntPtr Count; }
        [StructLayout(LayoutKind.Sequential)] internal struct Region { public uint X, Y, Width, Height; }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Bitmap
        {
            public UIntPtr Width, Height, Channels, Bits;
            public IntPtr Data;

            internal RawPicture ToManaged()
            {
                var bytes = Copy(Data, (ulong)Width * (ulong)Height * (ulong)Channels * (ulong)Bits / 8);
                return new RawPicture { Width = (int)Width, Height = (int)Height, Channels = (int)Channels, Bits = (int)Bits, Bytes = bytes };
            }
        }

        internal static void Call(CancellationToken token, Func<CancelHandle, IntPtr> function)
        {
            using (var cancel = wavetile_cancel_new())
            using (token.Register(() => wavetile_cancel(cancel)))
                Check(function(cancel), token);
        }

        internal static void Check(IntPtr error, CancellationToken token = default(CancellationToken))
        {
            if (error == IntPtr.Zero) return;
            var failure = new WavetileException(wavetile_error_code(error), Text(wavetile_error_message(error)), Text(wavetile_error_json(error)));
            wavetile_error_free(error);
            if (failure.Code == ErrorCode.GaveUp) token.ThrowIfCancellationRequested();
            throw failure;
        }

        internal static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        internal static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        internal static List<string> Texts(Func<uint, IntPtr> entry)
        {
            var texts = new List<string>();
            for (IntPtr text; (text = entry((uint)texts.Count)) != IntPtr.Zero;) texts.Add(Text(text));
            return texts;
        }

        internal static byte[] Copy(IntPtr first, ulong length)
        {
            var bytes = new byte[length];
            Marshal.Copy(first, bytes, 0, bytes.Length);
            return bytes;
        }

        [DllImport(Library, CallingConvention = C)] static extern CancelHandle wavetile_cancel_new();
        [DllImport(Library, CallingConvention = C)] static extern void wavetile_cancel(CancelHandle cancel);
        [DllImport(Library, CallingConvention = C)] static extern void wavetile_cancel_free(IntPtr cancel);
        [DllImport(Library, CallingConvention = C)] static extern ErrorCode wavetile_error_code(IntPtr error);
        [DllImport(Library, CallingConvention = C)] static extern IntPtr wavetile_error_message(IntPtr error);
        [DllImport(Library, CallingConvention = C)] static extern IntPtr wavetile_error_json(IntPtr error);
        [DllImport(Library, CallingConvention = C)] static extern void wavetile_error_free(IntPtr error);
        [DllImport(Library, CallingConvention = C)] internal static extern FilesHandle wavetile_files_new([MarshalAs(UnmanagedType.U1)] bool orDisk);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_files_add(FilesHandle files, byte[] path, byte[] bytes, UIntPtr length);
        [DllImport(Library, CallingConvention = C)] static extern void wavetile_files_free(IntPtr files);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_model_new(byte[] job, FilesHandle files, CancelHandle cancel, out ModelHandle model);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_model_adapt(ModelHandle model, byte[] changes, CancelHandle cancel, out ModelHandle adapted);
        [DllImport(Library, CallingConvention = C)] internal static extern ulong wavetile_model_seed(ModelHandle model);
        [DllImport(Library, CallingConvention = C)] internal static extern uint wavetile_model_value_count(ModelHandle model);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_model_name(ModelHandle model, uint value);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_model_warning(ModelHandle model, uint index);
        [DllImport(Library, CallingConvention = C)] static extern void wavetile_model_free(IntPtr model);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_generate(ModelHandle model, ulong seed, CancelHandle cancel, out ResultHandle result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_chunk(ModelHandle model, ulong seed, long x, long y, CancelHandle cancel, out ResultHandle result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_cells(ResultHandle result, out Cells cells);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_pixels(ResultHandle result, out Pixels pixels);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_objects(ResultHandle result, out IntPtr text);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_bitmap(ResultHandle result, byte[] map, out Bitmap bitmap);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_origins(ResultHandle result, out Bitmap bitmap);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_encode(ResultHandle result, byte[] path, CancelHandle cancel, out Encoded encoded);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr wavetile_result_edit(ResultHandle result, Region region, ulong seed, IntPtr[] pins, UIntPtr pinCount, CancelHandle cancel);
        [DllImport(Library, CallingConvention = C)] static extern void wavetile_result_free(IntPtr result);
    }
}
