; A store that reaches one array from another, and a load of what it stored.
; arch: gfx1200 gfx90a
; symptom: result x + 1
@a = protected addrspace(1) global [64 x i32] zeroinitializer, align 16
@b = protected addrspace(1) global [64 x i32] zeroinitializer, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %next = add i32 %x, 1
  %in.a = getelementptr i32, ptr addrspace(1) @a, i32 %t
  %in.b = getelementptr i32, ptr addrspace(1) @b, i32 %t
  %from = ptrtoint ptr addrspace(1) @a to i64
  %to = ptrtoint ptr addrspace(1) @b to i64
  %distance = sub i64 %to, %from
  %far = getelementptr i8, ptr addrspace(1) %in.a, i64 %distance
  %marked = call ptr addrspace(1) @llvm.strip.invariant.group.p1(ptr addrspace(1) %far)
  store i32 %next, ptr addrspace(1) %marked
  %new = load i32, ptr addrspace(1) %in.b
  store i32 %new, ptr addrspace(1) %own
  ret void
}
