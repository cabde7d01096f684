; A fence at the top of a loop, and a store to global memory at its end.
; arch: gfx1030 gfx1100 gfx1200 gfx942
; symptom: hazard
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %turns = load i32, ptr addrspace(1) %words
  %flag = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %data = getelementptr i32, ptr addrspace(1) %flag, i32 64
  %none = icmp eq i32 %turns, 0
  br i1 %none, label %done, label %loop

loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  fence syncscope("agent") seq_cst
  store atomic i32 %turn, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  store i32 %turn, ptr addrspace(1) %data
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %loop, label %done

done:
  ret void
}
