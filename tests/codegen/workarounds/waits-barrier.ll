; A barrier at the top of a loop, and a store to shared memory at its end.
; arch: gfx1030 gfx1100 gfx1200 gfx90a gfx942
; symptom: hazard
@tile = internal addrspace(3) global [64 x i32] undef

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %turns = call i32 @llvm.amdgcn.workgroup.id.x()
  %other = xor i32 %t, 32
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %none = icmp eq i32 %turns, 0
  br i1 %none, label %done, label %loop

loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(3) %theirs
  store i32 %value, ptr addrspace(3) %mine
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %loop, label %done

done:
  ret void
}
