; A generic pointer that stands before a shared array, compared with the array's start.
; arch: gfx1200 gfx90a
; symptom: result t < 4
@array = internal addrspace(3) global [256 x i8] undef, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %first = addrspacecast ptr addrspace(3) @array to ptr
  %index = sub i32 %x, 4
  %p = getelementptr i32, ptr %first, i32 %index
  %before = icmp ult ptr %p, %first
  %new = zext i1 %before to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
