#include <algorithm>
#include <iostream>
#include <string>

int main() {
    std::string board;
    while (std::cin >> board && board != "end") {
        auto lead = std::count(board.begin(), board.end(), 'X') - std::count(board.begin(), board.end(), 'O');
        std::cout << (lead == 0 || lead == 1 ? "valid" : "invalid") << '\n';
    }
}
