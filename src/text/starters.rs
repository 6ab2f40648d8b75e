//! The ways to begin, which the empty sandbox offers.

catalogue! {
    pub title() { "How would you like to start?", "想从哪里开始？" }
    pub pattern() { "Take one of the six patterns, and change it.", "从六种模式中选一个，再动手修改。" }
    pub example() { "Open a worked example, such as retries with dead letters.", "打开一个完整的例子，比如用死信实现重试。" }
    pub choose_file() { "Choose a file", "选择文件" }
    pub draw() { "Draw your own, with the shapes at the top.", "用顶部的图形自己画一个。" }
    pub first_node() { "Start with a producer", "从生产者开始" }
}
