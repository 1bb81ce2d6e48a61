#include <algorithm>
#include <iostream>
#include <string>

bool has_line(const std::string& board, char mark) {
    for (const char* line : {"012", "345", "678", "036", "147", "258", "048", "246"})
        if (std::all_of(line, line + 3, [&](char digit) { return board[digit - '0'] == mark; })) return true;
    return false;
}

// 1 if the mover wins, -1 if the other side does.
int value(std::string& board, char mover, char waiter) {
    if (has_line(board, waiter)) return -1;
    int best = board.find('B') == std::string::npos ? 0 : -1;
    for (char& square : board) {
        if (square != 'B' || best == 1) continue;
        square = mover;
        best = std::max(best, -value(board, waiter, mover));
        square = 'B';
    }
    return best;
}

int main() {
    const char* answers[] = {"O wins the game.", "The game goes to the cat.", "X wins the game."};
    int count;
    std::cin >> count;
    for (std::string board; count-- > 0 && std::cin >> board;) {
        bool x_moves = std::count(board.begin(), board.end(), 'B') % 2 == 1;
        std::cout << answers[1 + (x_moves ? value(board, 'X', 'O') : -value(board, 'O', 'X'))] << '\n';
    }
}
