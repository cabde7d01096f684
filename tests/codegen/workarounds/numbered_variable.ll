; A phi holds a shared variable's address as an integer, and a pointer is read from that variable.
; arch: gfx1200
; avoided-in: amdgpu/llvm_module.py
; symptom: abort
@variable = internal addrspace(3) global ptr undef

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  br label %loop

loop:
  %number = phi i64 [ ptrtoint (ptr addrspacecast (ptr addrspace(3) @variable to ptr) to i64), %entry ], [ %next, %loop ]
  store volatile i64 %number, ptr addrspace(1) %words
  %next = load volatile i64, ptr addrspace(1) %words
  %again = icmp ne i64 %next, 0
  br i1 %again, label %loop, label %done

done:
  %pointer = load ptr, ptr addrspace(3) @variable
  store i32 1, ptr %pointer
  ret void
}
