//! The size of every buffer, step and window that input passes through.
//!
//! A fault at the edge of one shows only on an input large enough to cross it, and a fuzzer's inputs
//! are short. So they are all listed here, where an oracle can shrink them.

/// Declares each buffer with its usual size, and the least at which the code still works.
macro_rules! buffers {
    ($($(#[$doc:meta])* $name:ident: $usual:expr, least $least:expr;)*) => {
        /// Sizes are in bytes, unless a buffer's name or comment says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Buffer {
            $($(#[$doc])* $name,)*
        }

        #[cfg(feature = "fuzzing")]
        impl Buffer {
            pub const ALL: &[Buffer] = &[$(Buffer::$name),*];

            pub const fn least(self) -> usize {
                match self {
                    $(Buffer::$name => $least,)*
                }
            }

            /// Sets its size for this thread. `None` brings back the usual one.
            pub fn shrink(self, size: Option<usize>) {
                SHRUNK.with(|sizes| sizes[self as usize].set(size));
            }
        }

        impl Buffer {
            pub const fn usual(self) -> usize {
                match self {
                    $(Buffer::$name => $usual,)*
                }
            }
        }
    };
}

buffers! {
    /// One read from a file.
    Read: 64 << 10, least 1;
    /// How far to look for the end of a line that is too long, before taking the input for endless.
    SkippedLine: 64 << 20, least 1 << 10;
    /// The boards that a fast path takes at once: enough to spread the cost of a call to the sink,
    /// and few enough to stay in the L1 cache.
    RunBoards: 1024, least 1;
    /// The input that is judged in one step, which bounds the size of that step's results.
    JudgeStep: 64 << 10, least 1;
    /// The same where each line may give much more than a 3×3 answer: a fault, a record or a search.
    /// Even if every line is a fault, a step takes about a millisecond.
    ShortStep: 8 << 10, least 1;

    /// The largest record of a table or of JSON.
    Record: 1 << 20, least 1 << 10;
    /// The records of one game, if each is kept to be printed with its move.
    Game: 16 << 20, least 1 << 10;
    /// The opening, from which an input's kind and layout are found, ends after so many lines.
    OpeningLines: 256, least 8;
    /// It also ends after so many bytes, once it has a few lines.
    OpeningBytes: 64 << 10, least 1;
    /// With so much unread, the next record has most likely arrived even if no line has ended.
    AmpleInput: 4 << 10, least 1;
    /// What the `csv` crate takes at once of a row with quotes.
    QuotedRow: 1 << 10, least 1;
    /// The most records in a batch.
    BatchRecords: 1024, least 1;
    /// With one record more, the most input that a batch holds.
    BatchBytes: 64 << 10, least 1;
    /// Rows are printed once there is so much of them, however wide they are.
    PrintedRows: 64 << 10, least 1;

    /// What the server reads from one socket before it gives way to others.
    SocketRead: 64 << 10, least 1;
    /// What a stalled stream can make its receiver hold. Much less halves the speed of an upload.
    StreamWindow: 1 << 20, least 64;
    /// The frames of a request are gathered or cut into blocks of this size.
    InboxBlock: 32 << 10, least 16;
    /// A message or a reply this small is part of what every call is charged.
    SmallMessage: 4 << 10, least 1;
    /// The bytes that a call works on before it gives way to others.
    WorkQuota: 128 << 10, least 64;
    /// Reading a longer board can take as long as a search, so it is treated as one.
    CheapBoard: 8 << 10, least 1;
    /// A shorter reply gains too little from gzip to be worth setting up for.
    UncompressedReply: 128, least 1;
    /// How much of a reply is compressed in one step.
    CompressionStep: 32 << 10, least 8;
    /// What h2 may hold of one stream's reply.
    UnsentReply: 256 << 10, least 16;

    /// The most lines of drawings that are held. Beyond them, the front of a block is read without its end.
    BlockLines: 256, least 16;
}

impl Buffer {
    #[inline]
    pub fn size(self) -> usize {
        #[cfg(feature = "fuzzing")]
        if let Some(size) = SHRUNK.with(|sizes| sizes[self as usize].get()) {
            return size;
        }
        self.usual()
    }
}

#[cfg(feature = "fuzzing")]
thread_local! {
    static SHRUNK: [std::cell::Cell<Option<usize>>; Buffer::ALL.len()] =
        const { [const { std::cell::Cell::new(None) }; Buffer::ALL.len()] };
}
