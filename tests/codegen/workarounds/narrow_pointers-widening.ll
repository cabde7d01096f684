; A generic pointer up to 64 bytes before a shared array, which a function reads through.
; arch: gfx1200 gfx90a
; symptom: fault out-of-bounds
@array = internal addrspace(3) global [64 x i8] undef, align 16

define internal i8 @read(ptr %view, i32 %index) noinline {
  %p = getelementptr i8, ptr %view, i32 %index
  %byte = load volatile i8, ptr %p
  ret i8 %byte
}

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %back = sub i32 0, %x
  %view = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @array to ptr), i32 %back
  %start = getelementptr i8, ptr %view, i32 %t
  store i8 1, ptr %start
  %shared = call i8 @read(ptr %view, i32 %t)
  %generic = addrspacecast ptr addrspace(1) %own to ptr
  %global = call i8 @read(ptr %generic, i32 0)
  ret void
}
