#include <iostream>
#include <set>
#include <string>

static std::set<std::string> endings;

static bool has_line(const std::string &board) {
    for (std::string line : {"012", "345", "678", "036", "147", "258", "048", "246"}) {
        char mark = board[line[0] - '0'];
        if (mark != '.' && mark == board[line[1] - '0'] && mark == board[line[2] - '0']) return true;
    }
    return false;
}

static void play(std::string &board, int moves) {
    if (moves == 9 || has_line(board)) {
        endings.insert(board);
        return;
    }
    for (char &square : board) {
        if (square != '.') continue;
        square = "XO"[moves % 2];
        play(board, moves + 1);
        square = '.';
    }
}

int main() {
    std::string board(9, '.');
    play(board, 0);
    while (std::cin >> board && board != "end") {
        std::cout << (endings.count(board) ? "valid" : "invalid") << '\n';
    }
}
