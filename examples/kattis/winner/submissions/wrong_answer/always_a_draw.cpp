#include <iostream>

int main() {
    int count;
    std::cin >> count;
    while (count-- > 0) std::cout << "The game goes to the cat.\n";
}
