//! The list of keyboard shortcuts.

catalogue! {
    pub title() { "Keyboard shortcuts", "键盘快捷键" }
    pub close() { "Close the list", "关闭列表" }
    pub single_keys() { "Use shortcuts of one letter, digit or sign", "启用单个字母、数字或符号的快捷键" }

    pub everywhere() { "Everywhere", "所有页面" }
    pub show_list() { "Show this list", "显示本列表" }
    pub escape() { "Close what is open, or take typing back", "关闭打开的内容，或撤回输入" }

    pub running() { "The run", "运行" }
    pub back_and_step() { "Back, Step", "后退、单步" }
    pub play_or_pause() { "Play or pause", "播放或暂停" }
    pub send() { "Send", "发送" }
    pub clicker() { "The same, in presenter mode", "同上，用于演示模式" }
    pub next_message() { "Inspect the next message in the diagram", "查看图中的下一条消息" }

    pub in_events() { "In the event list", "在事件列表中" }
    pub previous_next() { "Previous, next", "上一个、下一个" }
    pub first_last() { "First, last", "第一个、最后一个" }

    pub editing() { "Editing (on a Mac, ⌘ is Ctrl)", "编辑（在 Mac 上用 ⌘ 代替 Ctrl）" }
    pub edit_selection() { "Rename or edit what is selected", "重命名或编辑所选内容" }
    pub cancel() { "Cancel, or clear the selection", "取消，或清除选择" }
    pub looking() { "The view", "视图" }

    pub in_diagram() { "In the diagram", "在图中" }
    pub between_nodes() { "Go to the next or previous node", "跳到下一个或上一个节点" }
    pub leave_diagram() { "Go past the remaining nodes, backwards or forwards", "向前或向后跳过其余节点" }
    pub pick() { "Pick the node", "选中节点" }
    pub select() { "Select the node. Again: go to its options", "选中节点；再按一次转到它的选项" }
    pub toggle() { "Add the node to the selection, or take it out", "把节点加入或移出所选内容" }
    pub select_all() { "Select all", "全选" }
    pub next_link() { "Select the node's next link", "选中节点的下一条连线" }
    pub connect() { "Start a link. `Enter` on another node ends it", "开始连线；在另一个节点上按`Enter`完成" }
    pub focus() { "Show only what is connected to the node, or all again", "只显示与节点相连的部分，或恢复显示全部" }
    pub nudge() { "Move the selection or, with none, the view", "移动所选内容；未选中时移动视图" }
    pub pan() { "Move the view", "移动视图" }
    pub link_selected(link) { "Selected: {link}", "已选中：{link}" }

    pub on_the_panels_edge() { "On the bottom panel's edge", "在底部面板的边缘上" }
    pub taller_lower() { "Taller, lower", "加高、降低" }
    pub closed_tallest() { "Closed, tallest", "收起、最高" }
    pub in_tabs() { "On the tabs", "在标签栏上" }
    pub in_protocol() { "In the Protocol tab", "在“协议”标签页中" }
    pub open_frames() { "Show the method's frames", "显示该方法的帧" }
    pub in_charts() { "On a chart", "在图表上" }
    pub earlier_later() { "Earlier, later", "更早、更晚" }
    pub ten_at_a_time() { "The same, ten at a time", "同上，每次十格" }
    pub start_end() { "To the start, to the end", "到开头、到末尾" }
    pub in_console() { "In the console", "在控制台中" }
    pub run_line() { "Run the command", "执行命令" }
    pub recall() { "Earlier and later commands", "更早、更晚的命令" }
    pub complete() { "Complete. With nothing new to offer, move on", "补全；没有新的候选项时移到下一个控件" }

    pub in_grid() { "On a cell", "在格子上" }
    pub between_cells() { "Go to the cell beside it", "移到相邻的格子" }
    pub ten_rows() { "Ten rows up or down", "上移或下移十行" }
    pub row_ends() { "To either end of the row", "到本行的开头或末尾" }
    pub corners() { "To the first or last cell", "到第一个或最后一个格子" }
    pub in_entry() { "In a pattern or a key", "在模式或路由键中" }
    pub to_cell() { "Go to its cell", "跳到它的格子" }
    pub to_tools() { "Go to its Move and Remove buttons", "跳到它的移动和移除按钮" }
}
