#include "shared.cuh"

void other();

int main() {
    use(2);
    other();
    use(5);
}
